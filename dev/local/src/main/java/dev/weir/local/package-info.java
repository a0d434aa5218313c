/** A real Apache Kafka in this process, for laptops and tests. */
@NullMarked
package dev.weir.local;

import org.jspecify.annotations.NullMarked;
