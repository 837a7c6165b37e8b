/** Who may do what: the gate, and the ACLs, users and tokens that it goes by. */
@NullMarked
package dev.waybill.engine.access;

import org.jspecify.annotations.NullMarked;
