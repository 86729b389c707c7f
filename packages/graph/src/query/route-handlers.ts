/**
 * Knows the annotations and base classes that give a route's handler no caller besides its route. Any other stays a
 * gap: REST framework's base class, for one, calls the handler `update` from its own `partial_update`.
 */
import type { ResolvedEdge } from "../resolved";
import type { GraphSymbol } from "../types";

/** Annotations that guard a handler, wrap it, shape its response or document it. */
const passiveMarks = new RegExp(
  `^(?:${[
    // Spring, Jakarta and Swagger.
    "(Pre|Post)(Authorize|Filter)|Secured|RolesAllowed|PermitAll|Transactional|Validated|CrossOrigin",
    "Response(Body|Status)|Operation|Parameters?|SecurityRequirements?|Hidden|Tag",
    // ASP.NET Core.
    "Authorize|AllowAnonymous|Produces|ProducesResponseType|Consumes|ResponseCache|ValidateAntiForgeryToken",
    // NestJS.
    "Use(Guards|Interceptors|Pipes|Filters)|HttpCode|Api(Operation|Param|Query|Body|Tags|BearerAuth|\\w*Responses?)",
    // Django and Flask.
    "(login|permission)_required|csrf_exempt|require_(GET|POST|http_methods)|extend_schema",
  ].join("|")})$`,
);

const railsController = /^(::)?ActionController::(Base|API)$/;
/** The methods of a Rails controller that an action might be named after, and would then override. */
const railsMethod =
  /^(process|dispatch|send|method|render|head|status|location|headers|request|response|params|session|cookies|flash|notice|alert|config|logger|helpers|formats|locale|action_name)$/;

/** `edge` leads from the handler to an annotation or a supertype from outside the repository. */
export function addsNothingToRoute({ kind, name }: ResolvedEdge, handler: GraphSymbol): boolean {
  if (kind === "references") return passiveMarks.test(name);
  return railsController.test(name) && !railsMethod.test(handler.name);
}
