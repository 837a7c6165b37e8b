/** Administration: who may do what, users, keys and the audit trail. Each interface comes from {@link dev.waybill.api.Waybill}, and acts as its principal. */
@NullMarked
package dev.waybill.api.admin;

import org.jspecify.annotations.NullMarked;
