/** Makes and checks the topics and group settings that a queue needs. */
@NullMarked
package dev.weir.queue.internal.setup;

import org.jspecify.annotations.NullMarked;
