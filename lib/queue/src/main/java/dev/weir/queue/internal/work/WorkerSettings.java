package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.QueueNames;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.jspecify.annotations.Nullable;

/** What a pool of workers was asked to do. A null means that the user left the setting out. */
public record WorkerSettings(
    QueueNames names,
    Sizing sizing,
    RetryPolicy retries,
    @Nullable Duration timeout,
    Duration grace,
    @Nullable Duration idleLimit,
    @Nullable Executor executor,
    @Nullable OffsetSpec start) {}
