package dev.weir.core.internal;

import dev.weir.core.Cluster;
import java.util.Locale;

/** The two choices that {@code security.protocol} makes. */
record Security(boolean tls, boolean sasl) {
  static Security of(Cluster cluster) {
    String protocol = cluster.property("security.protocol").orElse("").toUpperCase(Locale.ROOT);
    return new Security(protocol.contains("SSL"), protocol.contains("SASL"));
  }

  Security withTls(boolean used) {
    return new Security(used, sasl);
  }

  Security withSasl(boolean used) {
    return new Security(tls, used);
  }

  @Override
  public String toString() {
    return (sasl ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT");
  }
}
