package dev.weir.queue.internal.inspect;

import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.StoredJob;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Counts the jobs that a group has yet to finish. Offsets alone would count transaction markers and
 * aborted records, and could not tell which jobs are due, so it reads the records.
 */
public final class Backlog {
  /** Past this much of a partition, each further offset is taken to be a job. */
  private static final long MOST_BYTES_READ = 16 << 20;

  private static final int BYTES_PER_RECORD = 100;
  private static final int SNAPSHOT_TRIES = 3;

  private final Connection kafka;
  private final LogReader logs;
  private final QueueNames names;
  private final GroupView group;
  private final long nowMillis = System.currentTimeMillis();

  /** Jobs whose time has come, and jobs whose time has not. */
  public record Count(long due, long later) {
    static final Count NONE = new Count(0, 0);

    public long jobs() {
      return due + later;
    }

    Count plus(Count other) {
      return new Count(due + other.due, later + other.later);
    }
  }

  public Backlog(Connection kafka, LogReader logs, QueueNames names) {
    this.kafka = kafka;
    this.logs = logs;
    this.names = names;
    this.group = new GroupView(kafka, names);
  }

  /** The jobs in the main topic and the retry topic. */
  public Count read() {
    return count(spans());
  }

  List<Span> spans() {
    // The ends come first: one read after the lag would shift the tail past old jobs.
    Map<TopicPartition, Long> ends = ends();
    Map<TopicPartition, SharePartitionOffsetInfo> positions = group.positions();
    Map<TopicPartition, Long> starts = Offsets.starts(kafka, names.topic());
    starts.putAll(Offsets.starts(kafka, names.retry().topic()));
    return ends.entrySet().stream()
        .map(
            end ->
                Span.of(
                    end.getKey(),
                    starts.getOrDefault(end.getKey(), 0L),
                    end.getValue(),
                    positions.get(end.getKey())))
        .toList();
  }

  private Map<TopicPartition, Long> ends() {
    Map<TopicPartition, Long> ends = Offsets.ends(kafka, names.topic());
    ends.putAll(Offsets.ends(kafka, names.retry().topic()));
    return ends;
  }

  Count count(List<Span> spans) {
    return spans.stream()
        .filter(span -> span.unfinished() > 0)
        .map(this::count)
        .reduce(Count.NONE, Count::plus);
  }

  /** The jobs in the delay levels. */
  Count parked() {
    Map<TopicPartition, Long> positions = group.delayPositions();
    Map<TopicPartition, Long> ends = Offsets.ends(kafka, names.delay());
    // A job that moved between the two requests would be counted in both of its levels.
    for (int tries = 1; tries < SNAPSHOT_TRIES; tries++) {
      Map<TopicPartition, Long> later = group.delayPositions();
      if (later.equals(positions)) {
        break;
      }
      positions = later;
      ends = Offsets.ends(kafka, names.delay());
    }
    Count total = Count.NONE;
    for (var start : Offsets.starts(kafka, names.delay()).entrySet()) {
      TopicPartition level = start.getKey();
      long from = Math.max(start.getValue(), positions.getOrDefault(level, 0L));
      total = total.plus(scan(level, from, ends.getOrDefault(level, 0L)).count());
    }
    return total;
  }

  /** An application's transaction can stay open for minutes, and its records are no jobs yet. */
  long readableEnd(Span span) {
    return span.partition().equals(names.retry())
        ? span.end()
        : Math.min(span.end(), logs.stableEnd(span.partition()));
  }

  /**
   * The broker tells how many offsets are unfinished, not which. Where the tail starts with offsets
   * that hold no job, they may well be finished, in place of as many jobs before them.
   */
  private Count count(Span span) {
    long end = readableEnd(span);
    Scan tail = scan(span.partition(), span.tail(), end);
    long inDoubt = tail.firstOffset - span.tail();
    if (inDoubt <= 0) {
      return tail.count();
    }
    long before = scan(span.partition(), span.start(), span.tail()).count().jobs();
    return tail.count().plus(new Count(Math.min(inDoubt, before), 0));
  }

  private Scan scan(TopicPartition partition, long from, long to) {
    var scan = new Scan(partition, to);
    logs.read(partition, from, to, scan::add);
    return scan;
  }

  private final class Scan {
    private final TopicPartition partition;
    private final long end;
    private long firstOffset;
    private long due;
    private long later;
    private long bytes;
    private long unread;

    Scan(TopicPartition partition, long end) {
      this.partition = partition;
      this.end = end;
      this.firstOffset = end;
    }

    /** Says whether to read on. */
    boolean add(ConsumerRecord<byte[], byte[]> record) {
      firstOffset = Math.min(firstOffset, record.offset());
      if (new StoredJob(record, names).dueMillis() > nowMillis) {
        later++;
      } else {
        due++;
      }
      bytes += BYTES_PER_RECORD + Math.max(0, record.serializedValueSize());
      if (bytes < MOST_BYTES_READ) {
        return true;
      }
      unread = end - record.offset() - 1;
      return false;
    }

    Count count() {
      return partition.topic().equals(names.delay())
          ? new Count(due, later + unread)
          : new Count(due + unread, later);
    }
  }
}
