package dev.weir.queue.internal.work;

import dev.weir.queue.QueueStatus;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.StoredJob;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The only class that needs Micrometer to load. The names here are API. */
public final class MicrometerMeters implements Meters {
  private static final String PREFIX = "weir.queue.";

  private final MeterRegistry registry;
  private final Tags tags;
  private final Map<Result, Counter> results = new EnumMap<>(Result.class);
  private final Timer duration;
  private final Timer latency;
  private final Counter locksLost;
  private final Counter acknowledgementsFailed;
  private final List<Meter> gauges = new CopyOnWriteArrayList<>();
  private volatile @Nullable QueueStatus status;

  private MicrometerMeters(MeterRegistry registry, QueueNames names) {
    this.registry = registry;
    this.tags = Tags.of("topic", names.topic(), "group", names.group());
    for (Result result : Result.values()) {
      Tags tagged = tags.and("result", result.name().toLowerCase(Locale.ROOT));
      results.put(result, registry.counter(PREFIX + "jobs", tagged));
    }
    duration = registry.timer(PREFIX + "duration", tags);
    latency = registry.timer(PREFIX + "latency", tags);
    locksLost = registry.counter(PREFIX + "locks.lost", tags);
    acknowledgementsFailed = registry.counter(PREFIX + "acknowledgements.failed", tags);
  }

  public static Meters of(MeterRegistry registry, QueueNames names) {
    return new MicrometerMeters(registry, names);
  }

  @Override
  public void watch(IntSupplier running, IntSupplier held) {
    gauge("running", running::getAsInt);
    gauge("held", held::getAsInt);
    backlog("waiting", known -> orNaN(known.waiting()));
    backlog("delayed", known -> orNaN(known.delayed()));
    backlog("dead", known -> orNaN(known.dead()));
    backlog("expiring", known -> orNaN(known.expiring()));
    backlog("stalled.partitions", known -> known.stalls().size());
    backlog("oldest.seconds", known -> known.oldestAge().orElse(Duration.ZERO).toMillis() / 1e3);
  }

  @Override
  public void started(StoredJob job) {
    long dueMillis = Math.max(job.record().timestamp(), job.dueMillis());
    latency.record(Math.max(0, System.currentTimeMillis() - dueMillis), TimeUnit.MILLISECONDS);
  }

  @Override
  public void ran(long sinceNanos) {
    duration.record(System.nanoTime() - sinceNanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public void count(Result result) {
    Objects.requireNonNull(results.get(result)).increment();
  }

  @Override
  public void lockLost() {
    locksLost.increment();
  }

  @Override
  public void acknowledgementFailed() {
    acknowledgementsFailed.increment();
  }

  @Override
  public boolean showsBacklog() {
    return true;
  }

  @Override
  public void show(QueueStatus status) {
    this.status = status;
  }

  /** A registry keeps the first gauge of a name, so a later pool's would never be read. */
  @Override
  public void close() {
    gauges.forEach(registry::remove);
  }

  private void backlog(String name, ToDoubleFunction<QueueStatus> figure) {
    gauge(
        name,
        () -> {
          QueueStatus known = status;
          return known == null ? Double.NaN : figure.applyAsDouble(known);
        });
  }

  private void gauge(String name, Supplier<Number> value) {
    gauges.add(Gauge.builder(PREFIX + name, value).tags(tags).register(registry));
  }

  private static double orNaN(OptionalLong count) {
    return count.isPresent() ? (double) count.getAsLong() : Double.NaN;
  }
}
