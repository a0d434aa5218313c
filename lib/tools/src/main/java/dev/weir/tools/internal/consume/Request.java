package dev.weir.tools.internal.consume;

import dev.weir.tools.Start;
import java.time.Instant;
import java.util.Set;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.jspecify.annotations.Nullable;

/**
 * What to read.
 *
 * @param partitions empty for all
 * @param commitEvery zero to commit by the clock
 */
public record Request(
    String topic,
    @Nullable String group,
    @Nullable GroupProtocol protocol,
    Set<Integer> partitions,
    @Nullable Start start,
    @Nullable Instant until,
    boolean untilEnd,
    long max,
    long commitEvery) {}
