package dev.weir.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
  @ParameterizedTest
  @CsvSource({
    "512,512,512 bytes",
    "64k,65536,64 KiB",
    "512MB,536870912,512 MiB",
    "1.5 GiB,1610612736,1.5 GiB"
  })
  void readsAndWritesSizes(String typed, long bytes, String shown) {
    assertThat(Sizes.parse(typed)).isEqualTo(bytes);
    assertThat(Sizes.format(bytes)).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "lots", "5x", "99999999999TB"})
  void refusesAnythingElse(String typed) {
    assertThatThrownBy(() -> Sizes.parse(typed)).hasMessageContaining("is not a size");
  }
}
