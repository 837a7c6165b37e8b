/** Administration: users, rights, keys and the audit trail. */
@NullMarked
package dev.waybill.api.admin;

import org.jspecify.annotations.NullMarked;
