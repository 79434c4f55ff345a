//! A folder in which the program is called.

use std::{collections::BTreeMap, path::PathBuf, process::Command};

use serde_json::Value;

use crate::support::*;

pub struct Desk(tempfile::TempDir);

impl Desk {
    /// An empty folder, with `level` in it as `a.toml`.
    pub fn with(level: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("a.toml", level);
        desk
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jaywalk"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    /// The exit status, standard output and standard error.
    pub fn call(&self, line: &str) -> (i32, String, String) {
        let done = self
            .command(line)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .output()
            .unwrap();
        (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
    }

    pub fn json(&self, line: &str) -> Value {
        let (status, output, errors) = self.call(&format!("{line} --json"));
        assert_eq!(status, 0, "{errors}");
        serde_json::from_str(&output).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The name and text of every file, hidden ones included.
    pub fn files(&self) -> BTreeMap<String, String> {
        let names = std::fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }
}

pub fn town() -> Desk {
    Desk::with(&(grid(2) + &traffic("safe", 4)))
}
