package dev.weir.pipeline;

import dev.weir.core.WeirException;

/** One record cannot be decoded, or an expression failed on its row. */
public final class BadRecordException extends WeirException {
  private final String topic;
  private final int partition;
  private final long offset;

  public BadRecordException(String message, String topic, int partition, long offset) {
    super(message);
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
  }

  public String topic() {
    return topic;
  }

  public int partition() {
    return partition;
  }

  public long offset() {
    return offset;
  }
}
