//! Small helps for the loops that every step runs through.

use rayon::prelude::*;

/// Bytes in a line of the processor's cache.
const CACHE_LINE: usize = 64;

/// Quicker than `f32::max`, which also sees to NaN.
#[inline]
pub fn larger(one: f32, other: f32) -> f32 {
    if other > one { other } else { one }
}

/// The same for `f32::min`.
#[inline]
pub fn smaller(one: f32, other: f32) -> f32 {
    if other < one { other } else { one }
}

/// Starts to bring `value` into the cache, without waiting for it.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value) + start.addr() % CACHE_LINE).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, 0>(start.wrapping_add(offset));
    }
}

/// The same `items`, each of which `prepare` has seen one turn earlier, if that `pays`.
#[inline]
pub fn preparing<T>(items: impl Iterator<Item = T>, pays: bool, prepare: impl Fn(&T)) -> impl Iterator<Item = T> {
    let mut items = items.peekable();
    std::iter::from_fn(move || {
        let item = items.next()?;
        if pays {
            items.peek().into_iter().for_each(&prepare);
        }
        Some(item)
    })
}

/// Does both: side by side if that `pays`, or else in this order.
#[inline]
pub fn both(pays: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if pays {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Replaces the contents of `list` with what `make` makes of each of the `items`. Only long lists are shared between threads.
#[inline]
pub fn refill<T: Sync, U: Send>(list: &mut Vec<U>, items: &[T], make: impl Fn(&T) -> U + Sync + Send) {
    const ITEMS_PER_TASK: usize = 2048;
    if items.len() > ITEMS_PER_TASK {
        items.par_iter().with_min_len(ITEMS_PER_TASK).map(make).collect_into_vec(list);
    } else {
        list.clear();
        list.extend(items.iter().map(make));
    }
}
