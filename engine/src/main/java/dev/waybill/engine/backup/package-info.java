/** Takes a backup of a running store, restores one, inspects a stopped store, and salvages a damaged one. */
@NullMarked
package dev.waybill.engine.backup;

import org.jspecify.annotations.NullMarked;
