/** The handlers behind {@code weir queue work}, and the printing of jobs and queues. */
@NullMarked
package dev.weir.cli.queue;

import org.jspecify.annotations.NullMarked;
