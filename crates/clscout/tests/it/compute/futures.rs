//! Awaiting commands, and being called back.

use std::pin::pin;
use std::sync::mpsc;
use std::task::{Context, Waker};

use clscout::compute::{Event, EventFuture, Image, Pinned, Transfer, TransferFuture, View};
use opencl3::event;

use super::examples::every_card::executor::run_all;
use super::queues::hold;
use super::{on_cpu, on_each_driver};

#[test]
fn events_and_transfers_are_awaited() {
    fn shared<T: Send + Sync>() {}
    shared::<(EventFuture, Transfer<Vec<u8>>, TransferFuture<Pinned<u8>>, View<u8>, Image<u8>)>();

    on_each_driver(|compute| {
        let results = run_all([1_u32, 2].map(async |value| {
            let buffer = compute.buffer::<u32>(1 << 16)?;
            let filled = buffer.fill(value)?;
            (&filled).await?;
            filled.await?;
            buffer.view(..2)?.read_async(vec![0; 2])?.await
        }));
        assert_eq!(
            results.into_iter().collect::<clscout::Result<Vec<_>>>().unwrap(),
            [[1; 2], [2; 2]]
        );
    });
}

#[test]
fn a_future_is_pending_until_its_command_ends() {
    on_cpu(|compute| {
        let gate = hold(&compute);
        let mut ended = pin!(compute.marker().unwrap().into_future());
        assert!(ended.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        std::thread::spawn(|| gate.complete());
        assert!(run_all([ended])[0].is_ok());
    });
}

#[test]
fn a_failure_is_reported() {
    on_cpu(|compute| {
        let theirs = event::Event::new(event::create_user_event(compute.context().raw()).unwrap());
        // SAFETY: the event is alive.
        let ended = unsafe { Event::from_raw(&compute, theirs.get()) }.unwrap().into_future();
        event::set_user_event_status(theirs.get(), -5).unwrap();
        assert!(run_all([ended])[0].is_err());
    });
}

#[test]
fn a_callback_may_panic_block_and_drop_the_last_reference() {
    on_each_driver(|compute| {
        let buffer = compute.buffer::<u8>(3).unwrap();
        let (filled, (sender, receiver)) = (buffer.fill(7).unwrap(), mpsc::channel());
        filled.wait().unwrap();
        filled.on_complete(|_| panic!("on purpose")).unwrap();
        let (filled, (go, dropped)) = (buffer.fill(8).unwrap(), mpsc::channel());
        let callback = move |outcome: clscout::Result<()>| {
            dropped.recv().unwrap();
            let values = outcome.and_then(|()| buffer.to_vec());
            drop(buffer);
            sender.send(values).unwrap();
        };
        filled.on_complete(callback).unwrap();
        drop((filled, compute));
        go.send(()).unwrap();
        assert_eq!(receiver.recv().unwrap().unwrap(), [8; 3]);
    });
}

#[test]
fn the_last_drop_of_a_queue_need_not_wait() {
    on_cpu(|compute| {
        let (other, buffer) = (compute.new_queue().unwrap(), compute.buffer::<u8>(2).unwrap());
        other.release_in_background();
        let gate = compute.user_event().unwrap();
        other.wait_for([gate.event()]).unwrap();
        buffer.on(&other).write_async(vec![1, 2]).unwrap();
        drop(other);
        gate.complete().unwrap();
        assert_eq!(buffer.to_vec().unwrap(), [1, 2]);
    });
}
