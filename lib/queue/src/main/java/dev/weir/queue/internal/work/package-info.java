/** Takes jobs from the broker, runs them, and moves each to its next place. */
@NullMarked
package dev.weir.queue.internal.work;

import org.jspecify.annotations.NullMarked;
