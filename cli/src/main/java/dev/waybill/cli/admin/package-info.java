/** {@code waybill user}, {@code acl}, {@code key} and {@code audit}. Each calls the REST routes, in a server or in this process. */
@NullMarked
package dev.waybill.cli.admin;

import org.jspecify.annotations.NullMarked;
