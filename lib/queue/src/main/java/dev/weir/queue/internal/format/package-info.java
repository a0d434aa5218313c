/** What a queue stores in Kafka: names, headers and delay levels. */
@NullMarked
package dev.weir.queue.internal.format;

import org.jspecify.annotations.NullMarked;
