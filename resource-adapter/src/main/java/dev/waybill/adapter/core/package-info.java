/** The engine's life in a server: its settings, its start and its stop. */
@NullMarked
package dev.waybill.adapter.core;

import org.jspecify.annotations.NullMarked;
