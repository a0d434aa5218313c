package dev.weir.pipeline.internal.source;

import dev.weir.core.internal.Access;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;

/** How far one range has been handed over. */
public final class Cursor {
  private final OffsetRange range;
  private final Uuid topicId;
  private long position;

  public Cursor(OffsetRange range, Uuid topicId) {
    this.range = range;
    this.topicId = topicId;
    this.position = range.start();
  }

  public TopicPartition partition() {
    return range.partition();
  }

  /** The topic's id when the range was assigned; zero on brokers that have none. */
  public Uuid topicId() {
    return topicId;
  }

  public long position() {
    return position;
  }

  public long end() {
    return range.end();
  }

  public boolean isBounded() {
    return range.isBounded();
  }

  public boolean finished() {
    return position == range.end();
  }

  /** Moves forwards only, and never past the end. */
  public void advanceTo(long offset) {
    position = Math.max(position, Math.min(offset, range.end()));
  }

  public Access access() {
    return Access.topic(AclOperation.READ, partition().topic());
  }

  /** Words for a message. */
  @Override
  public String toString() {
    return "topic '%s' partition %d".formatted(partition().topic(), partition().partition());
  }
}
