package dev.weir.queue.internal.format;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A record read as a job, and the copies of it that go to Weir's own topics. */
public final class StoredJob {
  private static final int LONGEST_ERROR = 4_000;
  private static final int LONGEST_QUOTE = 100;

  private final ConsumerRecord<byte[], byte[]> record;
  private final boolean isCopy;
  private Tally tally = Tally.NONE;
  private long timestampMillis;
  private long dueMillis;
  private @Nullable String defect;

  /**
   * Only a copy's history is believed: a record in the main topic is a new job, whatever it says.
   */
  public StoredJob(ConsumerRecord<byte[], byte[]> record, QueueNames names) {
    this.record = record;
    this.isCopy = !record.topic().equals(names.topic());
    this.timestampMillis = record.timestamp();
    String format = header(JobHeaders.FORMAT);
    if (format != null && !format.equals(JobHeaders.VERSION)) {
      defect =
          "The job has format '%s', and this Weir reads format %s. Upgrade the workers."
              .formatted(cut(format, LONGEST_QUOTE), JobHeaders.VERSION);
    }
    dueMillis = Math.max(0, number(JobHeaders.DUE, 0));
    if (isCopy) {
      timestampMillis = number(JobHeaders.TIMESTAMP, timestampMillis);
      tally = new Tally((int) number(JobHeaders.ATTEMPTS, 0), (int) number(JobHeaders.CRASHES, 0));
    }
  }

  public ConsumerRecord<byte[], byte[]> record() {
    return record;
  }

  public Tally tally() {
    return tally;
  }

  /** The timestamp of the record that was enqueued. */
  public long timestampMillis() {
    return timestampMillis;
  }

  /** The job must not start before this. It is 0 for a job with no delay. */
  public long dueMillis() {
    return dueMillis;
  }

  /** Why Weir's headers on this record cannot be obeyed, if so. */
  public @Nullable String defect() {
    return defect;
  }

  public String id() {
    String given = givenId();
    return given == null ? origin().toString() : given;
  }

  /** The same for all copies of a job. Unlike an id that a caller gave, no other job has it. */
  public String identity() {
    return origin() + "@" + timestampMillis;
  }

  /** A copy of the headers that the job was enqueued with, without Weir's. */
  public Headers ownHeaders() {
    var own = new RecordHeaders();
    for (Header header : record.headers()) {
      if (!JobHeaders.isReserved(header.key())) {
        own.add(header);
      }
    }
    return own;
  }

  /**
   * The copy that runs when it is due: in the retry topic, or on its way there in a delay level.
   */
  public ProducerRecord<byte[], byte[]> toRetry(
      QueueNames names, Tally next, long nextDueMillis, long nowMillis) {
    Headers headers = headers(next);
    if (nextDueMillis <= nowMillis) {
      return copy(names.retry(), nowMillis, headers);
    }
    JobHeaders.put(headers, JobHeaders.DUE, nextDueMillis);
    int level = DelayLevels.levelFor(nextDueMillis - nowMillis);
    return copy(new TopicPartition(names.delay(), level), nowMillis, headers);
  }

  public ProducerRecord<byte[], byte[]> toDeadLetter(
      QueueNames names, int attempts, String error, long nowMillis) {
    Headers headers = headers(new Tally(attempts, 0));
    JobHeaders.put(headers, JobHeaders.ERROR, cut(error, LONGEST_ERROR));
    return copy(names.dead(), nowMillis, headers);
  }

  /** The record as it was enqueued. */
  public ConsumerRecord<byte[], byte[]> original() {
    Place origin = origin();
    return new ConsumerRecord<>(
        origin.topic(),
        origin.partition(),
        origin.offset(),
        timestampMillis,
        TimestampType.CREATE_TIME,
        record.serializedKeySize(),
        record.serializedValueSize(),
        record.key(),
        record.value(),
        ownHeaders(),
        Optional.empty());
  }

  private Place origin() {
    return Optional.ofNullable(isCopy ? header(JobHeaders.ORIGIN) : null)
        .flatMap(Place::parse)
        .orElseGet(() -> Place.of(record));
  }

  private @Nullable String givenId() {
    String given = header(JobHeaders.ID);
    return given == null || given.isEmpty() ? null : given;
  }

  private Headers headers(Tally next) {
    Headers headers = ownHeaders();
    JobHeaders.put(headers, JobHeaders.FORMAT, JobHeaders.VERSION);
    JobHeaders.put(headers, JobHeaders.ID, givenId());
    JobHeaders.put(headers, JobHeaders.ORIGIN, origin());
    JobHeaders.put(headers, JobHeaders.TIMESTAMP, timestampMillis);
    JobHeaders.put(headers, JobHeaders.ATTEMPTS, next.attempts());
    JobHeaders.put(headers, JobHeaders.CRASHES, next.crashes() == 0 ? null : next.crashes());
    return headers;
  }

  private ProducerRecord<byte[], byte[]> copy(TopicPartition to, long nowMillis, Headers headers) {
    return new ProducerRecord<>(
        to.topic(), to.partition(), nowMillis, record.key(), record.value(), headers);
  }

  private @Nullable String header(String name) {
    return JobHeaders.text(record.headers(), name);
  }

  private long number(String name, long absent) {
    String text = header(name);
    try {
      return text == null ? absent : Long.parseLong(text.strip());
    } catch (NumberFormatException e) {
      defect =
          "The header %s must be a whole number in decimal digits, not '%s'."
              .formatted(name, cut(String.valueOf(text), LONGEST_QUOTE));
      return absent;
    }
  }

  private static String cut(String text, int longest) {
    return text.length() <= longest
        ? text
        : text.substring(0, text.offsetByCodePoints(longest, -1)) + "…";
  }
}
