"""Several tables: shared records on PostgreSQL, and events over MQTT."""
