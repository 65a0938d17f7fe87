// From machine code to instructions, by way of the text of LLVM's disassembler.
#include "complaint.h"
#include "instruction.h"
#include "kernel.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const opcode *opcodes;

void add_opcode(opcode *added) {
    added->next = opcodes;
    opcodes = added;
}

const opcode *find_opcode(const char *name) {
    const opcode *each = opcodes;
    while (each && strcmp(each->name, name) != 0) each = each->next;
    return each;
}

// An encoding does not change the meaning, and a packed instruction is the plain one on each half.
static const opcode *find_for_any_encoding(const char *name) {
    char plain[64];
    snprintf(plain, sizeof plain, "%s", name);
    char *suffix = strrchr(plain, '_');
    static const char *const encodings[] = {"_e32", "_e64", "_sdwa", "_dpp"};
    for (size_t i = 0; suffix && i < sizeof encodings / sizeof *encodings; i++)
        if (strcmp(suffix, encodings[i]) == 0) *suffix = '\0';
    if (find_opcode(plain) || strncmp(plain, "v_pk_", 5) != 0) return find_opcode(plain);
    memmove(plain + 2, plain + 5, strlen(plain + 5) + 1);
    return find_opcode(plain);
}

static unsigned disassemble(region text, uint64_t address, instruction *into) {
    static LLVMDisasmContextRef disassembler;
    if (!disassembler) {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
        disassembler = LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", "gfx942", NULL, 0, NULL, NULL);
    }
    char line[sizeof into->text] = "";
    uint64_t offset = address - text.start;
    size_t bytes = LLVMDisasmInstruction(disassembler, (uint8_t *)text.contents + offset, text.bytes - offset, offset,
                                         line, sizeof line);
    memcpy(&into->first_word, text.contents + offset, sizeof into->first_word);
    snprintf(into->text, sizeof into->text, "%s", line + strspn(line, "\t "));
    return (unsigned)bytes;
}

static bool bind(instruction *made) {
    if (!parse_instruction(made)) return false;
    made->opcode = find_for_any_encoding(made->name);
    if (!made->opcode) return complain("unknown instruction %s", made->name);
    made->execute = made->opcode->execute;
    if (made->opcode->bind && !made->opcode->bind(made)) return false;
    for (const modifier *each = made->modifiers; each < made->modifiers + MOST_MODIFIERS && each->name; each++)
        if (!each->is_taken) return complain("unknown modifier %s of %s", each->name, made->name);
    return true;
}

static bool check_registers(const kernel *of, const instruction *made) {
    for (const operand *each = made->operands; each < made->operands + made->operand_count; each++) {
        unsigned limit = UINT32_MAX;
        if (each->kind == SGPR && each->index < VCC) limit = of->sgpr_count;
        if (each->kind == VGPR) limit = each->index < FIRST_AGPR ? of->vgpr_count : FIRST_AGPR + of->agpr_count;
        if (each->index + each->words > limit)
            return complain("'%s' uses more registers than the descriptor asks for", made->text);
    }
    return true;
}

const instruction *decode(const kernel *of, uint64_t address, unsigned *bytes) {
    instruction *made = calloc(1, sizeof *made);
    made->bytes = disassemble(of->object->text, address, made);
    *bytes = made->bytes ? made->bytes : 4;
    if (!made->bytes) complain("a word that is no instruction");
    if (!made->bytes || !bind(made) || !check_registers(of, made)) {
        free(made);
        return NULL;
    }
    instruction **slot = &of->object->decoded[(address - of->object->text.start) / 4];
    if (*slot)
        free(made);
    else
        *slot = made;
    return *slot;
}
