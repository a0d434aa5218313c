/** Queries over Kafka topics, built in Java. */
@NullMarked
package dev.weir.pipeline;

import org.jspecify.annotations.NullMarked;
