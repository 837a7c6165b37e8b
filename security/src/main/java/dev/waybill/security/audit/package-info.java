/** The audit trail: its records, their chain, and its verification. */
@NullMarked
package dev.waybill.security.audit;

import org.jspecify.annotations.NullMarked;
