/** Who this node is, and whom it trusts. */
@NullMarked
package dev.waybill.engine.network.member;

import org.jspecify.annotations.NullMarked;
