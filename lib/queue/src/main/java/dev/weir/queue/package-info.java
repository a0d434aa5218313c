/** Job queues on Kafka's share groups, where each job ends as done or as a dead letter. */
@NullMarked
package dev.weir.queue;

import org.jspecify.annotations.NullMarked;
