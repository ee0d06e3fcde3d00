//! The one thread pool: maps a function over items, and gives the results in their order.
//!
//! Work starts as soon as the pool is made, and runs a bounded number of items ahead of the caller.
//! Where no thread can be started, the caller's own thread does the work as it asks for results.

use std::collections::VecDeque;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

type Work<T, R> = Arc<dyn Fn(T) -> R + Send + Sync>;
/// An item, and where its result goes.
type Order<T, R> = (T, Sender<thread::Result<R>>);

/// An iterator over the results. If it is dropped early, its threads end after the items in hand.
pub(crate) struct Pool<I: Iterator, R> {
    items: I,
    work: Work<I::Item, R>,
    /// How many items may be started and not yet taken.
    ahead: usize,
    /// `None` once every item has been handed out, which lets the threads end.
    orders: Option<Sender<Order<I::Item, R>>>,
    started: VecDeque<Receiver<thread::Result<R>>>,
    threads: Vec<JoinHandle<()>>,
}

/// Works on every item at once, since any number of them may be waiting for a driver that hangs.
#[cfg(feature = "isolate")]
pub(crate) fn all_at_once<T: Send + 'static, R: Send + 'static>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Send + Sync + 'static,
) -> Pool<std::vec::IntoIter<T>, R> {
    let count = items.len();
    Pool::new(items.into_iter(), count, count, work)
}

impl<I: Iterator<Item: Send + 'static>, R: Send + 'static> Pool<I, R> {
    pub(crate) fn new(
        items: I,
        threads: usize,
        ahead: usize,
        work: impl Fn(I::Item) -> R + Send + Sync + 'static,
    ) -> Self {
        let work: Work<I::Item, R> = Arc::new(work);
        let (orders, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        let threads: Vec<_> = (0..threads).map_while(|_| start(&queue, &work)).collect();
        let orders = (!threads.is_empty()).then_some(orders);
        let mut pool = Self { items, work, ahead, orders, started: VecDeque::new(), threads };
        pool.hand_out();
        pool
    }

    fn hand_out(&mut self) {
        while let Some(orders) = self.orders.as_ref().filter(|_| self.started.len() < self.ahead) {
            let Some(item) = self.items.next() else {
                self.orders = None;
                return;
            };
            let (sender, result) = mpsc::channel();
            // The threads outlive `orders`, so this cannot fail.
            let _ = orders.send((item, sender));
            self.started.push_back(result);
        }
    }
}

fn start<T: Send + 'static, R: Send + 'static>(
    queue: &Arc<Mutex<Receiver<Order<T, R>>>>,
    work: &Work<T, R>,
) -> Option<JoinHandle<()>> {
    let (queue, work) = (Arc::clone(queue), Arc::clone(work));
    thread::Builder::new().name("clscout".to_owned()).spawn(move || serve(&queue, &work)).ok()
}

fn serve<T, R>(queue: &Mutex<Receiver<Order<T, R>>>, work: &Work<T, R>) {
    loop {
        let order = queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
        let Ok((item, result)) = order else { return };
        if result.send(panic::catch_unwind(AssertUnwindSafe(|| work(item)))).is_err() {
            return;
        }
    }
}

impl<I: Iterator<Item: Send + 'static>, R: Send + 'static> Iterator for Pool<I, R> {
    type Item = R;

    fn next(&mut self) -> Option<R> {
        if self.threads.is_empty() {
            return self.items.next().map(&*self.work);
        }
        self.hand_out();
        let Some(next) = self.started.pop_front() else {
            // They have nothing left to do. A plugin may be unloaded once its call has returned.
            self.threads.drain(..).for_each(|thread| _ = thread.join());
            return None;
        };
        Some(next.recv().ok()?.unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }
}

impl<I: Iterator, R> fmt::Debug for Pool<I, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn work_overlaps_and_its_results_keep_their_order() {
        let all_three = Barrier::new(3);
        let doubled = Pool::new(0..6, 3, 6, move |number| {
            all_three.wait();
            number * 2
        });
        assert_eq!(doubled.collect::<Vec<_>>(), [0, 2, 4, 6, 8, 10]);
    }

    #[test]
    fn no_more_is_started_than_the_caller_allows() {
        let taken = AtomicUsize::new(0);
        let endless = (0..).inspect(|_| _ = taken.fetch_add(1, SeqCst));
        assert_eq!(Pool::new(endless, 2, 4, |number: u32| number).nth(2), Some(2));
        assert_eq!(taken.load(SeqCst), 6);
    }

    #[test]
    fn without_threads_the_caller_does_the_work() {
        let caller = thread::current().id();
        assert!(Pool::new(0..3, 0, 1, |_| thread::current().id()).eq([caller; 3]));
    }
}
