// A thread waits for each of Rust's locks, whose holder sleeps, and then on a condition.
use std::sync::{Arc, Barrier, Condvar, Mutex, RwLock};
use std::thread::{sleep, spawn};
use std::time::Duration;

const HOLD: Duration = Duration::from_millis(300);

struct Shared {
    mutex: Mutex<u32>,
    table: RwLock<u32>,
    changed: Condvar,
    turn: Barrier,
}

#[inline(never)]
fn keep(shared: &Shared) {
    {
        let _held = shared.mutex.lock().unwrap();
        shared.turn.wait();
        sleep(HOLD);
    }
    {
        let _held = shared.table.write().unwrap();
        shared.turn.wait();
        sleep(HOLD);
    }
    sleep(HOLD);
    *shared.mutex.lock().unwrap() = 1;
    shared.changed.notify_all();
}

#[inline(never)]
fn take_mutex(shared: &Shared) -> u32 {
    shared.turn.wait();
    *shared.mutex.lock().unwrap()
}

#[inline(never)]
fn read_table(shared: &Shared) -> u32 {
    shared.turn.wait();
    *shared.table.read().unwrap()
}

#[inline(never)]
fn await_change(shared: &Shared) -> u32 {
    *shared.changed.wait_while(shared.mutex.lock().unwrap(), |value| *value == 0).unwrap()
}

fn main() {
    let shared = Arc::new(Shared {
        mutex: Mutex::new(0),
        table: RwLock::new(0),
        changed: Condvar::new(),
        turn: Barrier::new(2),
    });
    let other = shared.clone();
    let keeper = spawn(move || keep(&other));
    assert_eq!(take_mutex(&shared) + read_table(&shared) + await_change(&shared), 1);
    keeper.join().unwrap();
}
