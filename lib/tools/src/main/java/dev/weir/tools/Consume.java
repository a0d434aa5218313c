package dev.weir.tools;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.tools.internal.consume.ConsumeLoop;
import dev.weir.tools.internal.consume.Request;
import dev.weir.tools.internal.consume.StopSignal;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a topic's committed records into a sink, alone or as a member of a group.
 *
 * <pre>{@code
 * Consume.from(cluster, "orders").untilEnd().into(Printer.envelopes().to(System.out));
 * }</pre>
 *
 * <p>By default it starts at the earliest record and follows the topic until it is stopped. It
 * never creates the topic. A member commits an offset only after the sink has made the records
 * before it safe, so a crash repeats records and never skips one.
 *
 * <p>For use by one thread, but any thread may call {@link #stop}. There is nothing to close.
 */
public final class Consume {
  private static final Logger LOG = LoggerFactory.getLogger(Consume.class);

  private final Cluster cluster;
  private final String topic;
  private final StopSignal stop = new StopSignal();
  private @Nullable String group;
  private @Nullable GroupProtocol protocol;
  private Set<Integer> partitions = Set.of();
  private @Nullable Start start;
  private @Nullable Instant until;
  private boolean untilEnd;
  private long max = Long.MAX_VALUE;
  private long commitEvery;
  private Consumer<String> onNote = LOG::info;

  private Consume(Cluster cluster, String topic) {
    this.cluster = cluster;
    this.topic = topic;
  }

  public static Consume from(Cluster cluster, String topic) {
    return new Consume(cluster, topic);
  }

  /** Joins this consumer group, with the protocol of the client properties, else the classic. */
  public Consume group(String name) {
    this.group = name;
    return this;
  }

  public Consume group(String name, GroupProtocol protocol) {
    this.protocol = protocol;
    return group(name);
  }

  /** Reads only these partitions. A member of a group cannot choose. */
  public Consume partitions(Collection<Integer> ids) {
    this.partitions = Set.copyOf(ids);
    return this;
  }

  /** Where to start. A group's committed offset wins over this, and a note says so. */
  public Consume start(Start start) {
    this.start = start;
    return this;
  }

  /**
   * Ends each partition before its first record with this timestamp or a later one. Once the clock
   * has passed the time, a partition with no such record ends where its log does.
   */
  public Consume until(Instant time) {
    this.until = time;
    return this;
  }

  /**
   * Ends at the offsets that were the end when it started. A member leaves out the partitions that
   * other members hold.
   */
  public Consume untilEnd() {
    this.untilEnd = true;
    return this;
  }

  /** Ends after this many records. */
  public Consume max(long records) {
    this.max = atLeast(0, records, "--max");
    return this;
  }

  /**
   * Commits after this many records, when partitions are taken away, and at the end. By default a
   * member also commits about once a second.
   */
  public Consume commitEvery(long records) {
    this.commitEvery = atLeast(1, records, "--commit-every");
    return this;
  }

  /** Hears of assignments, and of whatever differs from what was asked. By default it is logged. */
  public Consume onNote(Consumer<String> listener) {
    this.onNote = listener;
    return this;
  }

  /** Reads until an end is reached or {@link #stop} is called, and returns how many records. */
  public long into(RecordSink sink) {
    if (group != null && !partitions.isEmpty()) {
      throw new WeirException(
          "A group decides which partitions a member reads. Leave out --group or --partition.");
    }
    if (group == null && commitEvery > 0) {
      throw new WeirException("--commit-every commits a group's offsets. Name one with --group.");
    }
    var request =
        new Request(topic, group, protocol, partitions, start, until, untilEnd, max, commitEvery);
    try (var kafka = Connection.open(cluster)) {
      return ConsumeLoop.run(kafka, request, sink, stop, onNote);
    }
  }

  /** Makes {@link #into} commit what it has written and return, now or as soon as it is called. */
  public void stop() {
    stop.raise();
  }

  private static long atLeast(long least, long records, String flag) {
    if (records < least) {
      throw new WeirException("%s must be %s or more, not %s.".formatted(flag, least, records));
    }
    return records;
  }
}
