/** The file store: queues in one folder, on RocksDB. {@code docs/file-store.md} describes the format. */
@NullMarked
package dev.waybill.store.file;

import org.jspecify.annotations.NullMarked;
