/** Access control lists: their rules, with no storage. */
@NullMarked
package dev.waybill.security.acl;

import org.jspecify.annotations.NullMarked;
