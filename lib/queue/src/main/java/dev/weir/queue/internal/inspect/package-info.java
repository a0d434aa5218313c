/** Reads and changes a queue from outside its workers: status, dead letters and purge. */
@NullMarked
package dev.weir.queue.internal.inspect;

import org.jspecify.annotations.NullMarked;
