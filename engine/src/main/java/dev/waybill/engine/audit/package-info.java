/** Writes the audit trail with the operations that it records. */
@NullMarked
package dev.waybill.engine.audit;

import org.jspecify.annotations.NullMarked;
