/** Runs a plan once, in this process, up to the end of its input. */
@NullMarked
package dev.weir.pipeline.internal.query;

import org.jspecify.annotations.NullMarked;
