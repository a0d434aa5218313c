/** The batch source: the only package that uses the internal classes of kafka-clients. */
@NullMarked
package dev.weir.pipeline.internal.source.fetch;

import org.jspecify.annotations.NullMarked;
