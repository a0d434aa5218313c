package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.QueueNames;
import java.util.function.BooleanSupplier;

/**
 * The parts of a pool of workers that all its lanes share.
 *
 * @param isFetching whether any lane may still be given records
 */
record Pool(
    QueueNames names,
    Sizing sizing,
    Control control,
    Intake intake,
    Triage triage,
    Dispatcher dispatcher,
    Forwarder forwarder,
    Meters meters,
    BooleanSupplier isFetching) {}
