/** Programs that each show one thing, on an embedded Kafka. Each file stands alone. */
@NullMarked
package dev.weir.examples;

import org.jspecify.annotations.NullMarked;
