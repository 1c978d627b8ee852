package postgres

import (
	"slices"
	"strings"
)

// startSettings have the context postmaster in at least one of PostgreSQL 15 to 18. Those that
// spec.config may not hold are left out.
var startSettings = []string{
	"archive_mode", "autovacuum_freeze_max_age", "autovacuum_max_workers", "autovacuum_multixact_freeze_max_age",
	"autovacuum_worker_slots", "bonjour", "bonjour_name", "commit_timestamp_buffers", "data_sync_retry",
	"debug_io_direct", "dynamic_shared_memory_type", "event_source", "huge_page_size", "huge_pages",
	"ignore_invalid_pages", "io_max_combine_limit", "io_max_concurrency", "io_method", "jit_provider",
	"logging_collector", "max_active_replication_origins", "max_connections", "max_files_per_process",
	"max_locks_per_transaction", "max_logical_replication_workers", "max_notify_queue_pages",
	"max_pred_locks_per_transaction", "max_prepared_transactions", "max_replication_slots", "max_wal_senders",
	"max_worker_processes", "min_dynamic_shared_memory", "multixact_member_buffers", "multixact_offset_buffers",
	"notify_buffers", "old_snapshot_threshold", "reserved_connections", "serializable_buffers", "shared_buffers",
	"shared_memory_type", "shared_preload_libraries", "subtransaction_buffers", "superuser_reserved_connections",
	"trace_connection_negotiation", "track_activity_query_size", "track_commit_timestamp", "transaction_buffers",
	"unix_socket_group", "unix_socket_permissions", "wal_buffers", "wal_decode_buffer_size", "wal_level",
}

// reloadedPrefixes start the settings of bundled extensions that a reload applies.
var reloadedPrefixes = []string{"auto_explain.", "pg_stat_statements.track", "pg_stat_statements.save", "plpgsql."}

// needsRestart reports whether a setting is read only at start. An unknown extension's might be.
func needsRestart(name string) bool {
	if strings.Contains(name, ".") {
		return !slices.ContainsFunc(reloadedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	return slices.Contains(startSettings, name)
}
