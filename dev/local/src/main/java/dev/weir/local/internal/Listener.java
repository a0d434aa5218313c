package dev.weir.local.internal;

/** A node's ways in, under the names that Kafka's settings give them. */
public enum Listener {
  PLAINTEXT,
  SSL,
  SASL_PLAINTEXT,
  SASL_SSL,
  CONTROLLER;

  String securityProtocol() {
    return (this == CONTROLLER ? PLAINTEXT : this).name();
  }

  boolean usesTls() {
    return this == SSL || this == SASL_SSL;
  }
}
