package dev.weir.pipeline.internal.source;

/** How a {@link RecordSource} gets its records. Both kinds give the same ones. */
public enum SourceKind {
  /** Fetches whole record batches and makes no object per record. */
  BATCH,
  /** Copies the records of a {@code KafkaConsumer}. It works with any version of kafka-clients. */
  CONSUMER
}
