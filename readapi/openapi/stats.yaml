paths:
  /v1/links/{code}/stats:
    parameters: [$ref: "#/components/parameters/Code"]
    get:
      operationId: getLinkStats
      tags: [Stats]
      summary: Count a link's clicks in the last 30 days
      description: For its owner and analysts.
      responses:
        "200":
          description: The stats.
          content: {application/json: {schema: {$ref: "#/components/schemas/Stats"}}}
        "400": {$ref: "#/components/responses/Malformed"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  schemas:
    Stats:
      type: object
      additionalProperties: false
      required: [clicks]
      properties:
        clicks: {type: integer, format: int64, minimum: 0, description: "Redirected GETs, without bots and prefetches."}
