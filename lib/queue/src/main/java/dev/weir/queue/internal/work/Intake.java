package dev.weir.queue.internal.work;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Counts the jobs that a pool holds, and lets lanes fetch more, in turn, while there is room. A
 * lane reserves a whole batch before it fetches. Any thread may call it.
 */
final class Intake {
  private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final int capacity;
  private final int mostUnstarted;
  private final int batch;
  private final Control control;
  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger unstarted = new AtomicInteger();
  private final AtomicInteger reserved = new AtomicInteger();
  private final Queue<Thread> line = new ConcurrentLinkedQueue<>();

  Intake(Sizing sizing, Control control) {
    this.capacity = sizing.capacity();
    this.mostUnstarted = sizing.mostUnstarted();
    this.batch = sizing.batch();
    this.control = control;
  }

  /** Reserves a batch if there is room now, and no other lane is waiting for it. */
  boolean tryReserve() {
    return line.isEmpty() && reserveIfRoom();
  }

  /** Waits in line to reserve a batch. It is false if the pool stops or the lane gives up first. */
  boolean reserve(BooleanSupplier givesUp) {
    Thread self = Thread.currentThread();
    line.add(self);
    try {
      while (!(self.equals(line.peek()) && reserveIfRoom())) {
        if (control.isStopping() || givesUp.getAsBoolean()) {
          return false;
        }
        LockSupport.parkNanos(RECHECK_NANOS);
      }
      return true;
    } finally {
      line.remove(self);
      callNext();
    }
  }

  void unreserve() {
    reserved.addAndGet(-batch);
    callNext();
  }

  /** Counts new jobs, and says whether there was room for any of them. */
  boolean admit(int jobs) {
    int waited = unstarted.getAndAdd(jobs);
    return held.getAndAdd(jobs) < capacity && waited < mostUnstarted;
  }

  void started() {
    unstarted.decrementAndGet();
    callNext();
  }

  void finished() {
    held.decrementAndGet();
    callNext();
  }

  boolean hasRoom() {
    return hasRoom(reserved.get());
  }

  int held() {
    return held.get();
  }

  int running() {
    return Math.max(0, held.get() - unstarted.get());
  }

  private boolean reserveIfRoom() {
    for (int before = reserved.get(); hasRoom(before); before = reserved.get()) {
      if (reserved.compareAndSet(before, before + batch)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasRoom(int promised) {
    return held.get() + promised < capacity
        && unstarted.get() + promised < mostUnstarted
        && control.isOpen();
  }

  private void callNext() {
    Thread first = line.peek();
    if (first != null && hasRoom()) {
      LockSupport.unpark(first);
    }
  }
}
