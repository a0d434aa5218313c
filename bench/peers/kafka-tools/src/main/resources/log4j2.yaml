# Kafka's tools log warnings to standard error, and read that setting from YAML.
Configuration:
  Loggers:
    Root:
      level: warn
      AppenderRef: {ref: errors}
  Appenders:
    Console:
      name: errors
      target: SYSTEM_ERR
      PatternLayout: {pattern: "%d %p %c: %m%n"}
