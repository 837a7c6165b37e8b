/** The Jakarta Connectors adapter, which owns the engine's life in a server. */
@NullMarked
package dev.waybill.adapter;

import org.jspecify.annotations.NullMarked;
