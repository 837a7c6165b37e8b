/** What every route shares: request bodies, JSON answers, problems and headers. */
@NullMarked
package dev.waybill.insurance.web.http;

import org.jspecify.annotations.NullMarked;
