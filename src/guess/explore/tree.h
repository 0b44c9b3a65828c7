// The symbolic execution tree of one function.
#pragma once

#include "explore/trail.h"

#include <jansson.h>

typedef struct TreeNode TreeNode;

struct TreeNode {
  const TreeNode *parent;
  bool holds;            // which side of its parent's fork it is
  const Trail *trail;    // from the entry to its own fork or end
  TreeNode *children[2]; // the side that holds, then the other; NULL in a leaf
  unsigned id;
};

// The nodes in preorder, grown breadth first so that the limit on leaves spares the short paths.
// If some trail ends in END_UNSUPPORTED, that node alone.
GPtrArray *tree_grow(const Explorer *explorer);
// The document of docs/explore.md. It writes the tests, if the settings ask for them.
json_t *tree_describe(const Explorer *explorer, const GPtrArray *nodes);
// Its "check" member: King's properties.
json_t *tree_check(const Explorer *explorer, const GPtrArray *nodes);

// From the document.
void tree_print_text(FILE *stream, const json_t *document);
void tree_print_dot(FILE *stream, const json_t *document);
