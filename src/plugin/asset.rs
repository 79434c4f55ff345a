//! Levels as Bevy assets, and keeping the world in step with one.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};

use super::{SpawnLevel, spawning::retune};
use crate::level::{Level, Source};

/// A level file, loaded with the maps and profiles that it names.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct LevelAsset(pub Level);

/// Insert this resource to [spawn](SpawnLevel) a level as soon as it has loaded.
///
/// When the asset is reloaded, new profiles, light timings and crowd speeds take effect where everything
/// stands. Any other change spawns the level anew. A file with faults is logged, and the last good one runs on.
#[derive(Resource, Clone, Debug)]
pub struct CurrentLevel(pub Handle<LevelAsset>);

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<LevelAsset> {
        let text = |bytes| String::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}').to_owned());
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut source = Source::from_text(&context.path().to_string(), &text(bytes)?);
        // Only reading a file shows which others it names.
        loop {
            let report = match Level::new(source.clone()) {
                Ok(level) => return Ok(LevelAsset(level)),
                Err(report) => report,
            };
            let known = source.files.len();
            for file in &report.missing_files {
                let path = context.path().resolve_embed_str(file)?;
                if let Ok(bytes) = context.read_asset_bytes(path).await {
                    source.files.insert(file.clone(), text(bytes)?);
                }
            }
            if source.files.len() == known {
                return Err(report.into());
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}

/// Does nothing in an app without assets.
pub(super) fn set_up(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<LevelAsset>().register_asset_loader(LevelLoader).add_systems(PreUpdate, follow);
    }
}

fn follow(
    (current, levels): (Option<Res<CurrentLevel>>, Res<Assets<LevelAsset>>),
    mut events: MessageReader<AssetEvent<LevelAsset>>,
    mut spawned: Local<Option<Level>>,
    mut commands: Commands,
) {
    let Some(current) = current else { return };
    let is_reloaded = events.read().filter(|event| event.is_modified(&current.0)).count() > 0;
    spawned.take_if(|_| current.is_changed());
    let Some(LevelAsset(level)) = levels.get(&current.0).filter(|_| is_reloaded || spawned.is_none()) else { return };
    let lit = |level: &Level| level.setup.lights.as_written().map(|timing| timing.at).collect::<Vec<_>>();
    let tuned = spawned.as_ref().and_then(|old| {
        old.revised(level.source.clone()).ok().filter(|new| old.can_become(new) && lit(old) == lit(new))
    });
    *spawned = Some(tuned.clone().unwrap_or_else(|| level.clone()));
    match tuned {
        Some(tuned) => commands.queue(move |world: &mut World| retune(world, &tuned)),
        None => commands.queue(SpawnLevel(level.clone())),
    }
}
