//! Many runs at once, each on cores of its own.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU64, Ordering},
};

/// Does jobs `0..count`, starting them in order, and gives each result to `collect`. After the first
/// error no more are started.
///
/// In one shared pool, a step that waits for its tasks takes up another run meanwhile, and is
/// charged for it. So the cores are split evenly, and each job has its share to itself.
pub(super) fn run_all<T>(
    count: u64,
    job: impl Fn(u64) -> Result<T, String> + Sync,
    collect: impl FnMut(u64, T) + Send,
) -> Result<(), String> {
    let cores = rayon::current_num_threads().min(std::thread::available_parallelism().map_or(1, usize::from));
    let workers = (cores as u64).min(count).max(1) as usize;
    let (next, collect) = (AtomicU64::new(0), Mutex::new(collect));
    let work = || {
        let mut jobs =
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < count);
        jobs.try_for_each(|index| {
            let result = job(index).inspect_err(|_| next.store(count, Ordering::Relaxed))?;
            collect.lock().unwrap_or_else(PoisonError::into_inner)(index, result);
            Ok(())
        })
    };
    let worker = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores / workers).build();
        pool.map_err(|error| error.to_string())?.install(work)
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The results of jobs `0..count`, in order.
pub(super) fn map_all<T: Send>(count: u64, job: impl Fn(u64) -> Result<T, String> + Sync) -> Result<Vec<T>, String> {
    let mut results = std::collections::BTreeMap::new();
    run_all(count, job, |index, result| drop(results.insert(index, result)))?;
    Ok(results.into_values().collect())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use rayon::prelude::*;

    #[test]
    fn no_job_runs_inside_another_or_on_its_threads() {
        thread_local!(static OWNER: Cell<Option<u64>> = const { Cell::new(None) });
        let job = |index: u64| {
            let was_idle = rayon::broadcast(|_| OWNER.replace(Some(index)).is_none()).into_iter().all(|idle| idle);
            let is_alone = (0..10_000).into_par_iter().all(|_| OWNER.get() == Some(index));
            rayon::broadcast(|_| OWNER.take());
            Ok((index, was_idle && is_alone))
        };
        for count in [1, 3, 200] {
            assert!(super::map_all(count, job).unwrap().into_iter().eq((0..count).map(|index| (index, true))));
        }
    }
}
