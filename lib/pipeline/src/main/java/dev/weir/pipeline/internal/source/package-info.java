/** Reads ranges of offsets from Kafka as batches of bytes. */
@NullMarked
package dev.weir.pipeline.internal.source;

import org.jspecify.annotations.NullMarked;
