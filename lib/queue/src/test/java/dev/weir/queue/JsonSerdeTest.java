package dev.weir.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;

class JsonSerdeTest {
  record Order(String dish, BigDecimal total, Instant at, Optional<String> note) {}

  private final JsonSerde<Order> serde = JsonSerde.of(Order.class);

  @Test
  void aRecordIsPlainJsonAndComesBackTheSame() {
    var order = new Order("crêpe", new BigDecimal("4.50"), Instant.EPOCH, Optional.empty());

    byte[] json = serde.serializer().serialize("t", order);

    assertThat(json)
        .asString(UTF_8)
        .isEqualTo(
            "{\"dish\":\"crêpe\",\"total\":4.50,\"at\":\"1970-01-01T00:00:00Z\",\"note\":null}");
    assertThat(serde.deserializer().deserialize("t", json)).isEqualTo(order);
  }

  @Test
  void newFieldsAreSkippedAndAnythingElseThatWouldBeLostIsRefused() {
    assertThat(read(serde, "{\"dish\":\"pie\",\"size\":3}").dish()).isEqualTo("pie");
    assertThat(read(JsonSerde.of(new TypeReference<List<Long>>() {}), "[1]")).containsExactly(1L);
    assertThatThrownBy(() -> read(serde, "{} {}")).isInstanceOf(SerializationException.class);
    assertThatThrownBy(() -> read(serde, "")).isInstanceOf(SerializationException.class);
    assertThatThrownBy(() -> read(JsonSerde.of(Long.class), "1.5"))
        .isInstanceOf(SerializationException.class);
  }

  private static <T> T read(JsonSerde<T> serde, String json) {
    return serde.deserializer().deserialize("t", json.getBytes(UTF_8));
  }
}
